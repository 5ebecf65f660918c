package enginetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// hiveRequest and hiveReply are the messages of engines/HiveShell.java.
type hiveRequest struct {
	Session   int64   `json:"session"`
	Statement *string `json:"statement"` // nil ends the session
}

type hiveReply struct {
	Error   string
	Columns []struct{ Name, Type string }
	Rows    [][]*string
}

// hiveShell is one running Hive process.
type hiveShell struct {
	process     *exec.Cmd
	log         string
	lastSession atomic.Int64

	turn     sync.Mutex
	requests io.WriteCloser
	replies  *json.Decoder
}

// runningHive is the shell that tests share, while any of them needs it.
var runningHive struct {
	sync.Mutex
	shell *hiveShell
	users int
}

func sharedHiveShell(t testing.TB, program string) *hiveShell {
	t.Helper()
	runningHive.Lock()
	defer runningHive.Unlock()
	if runningHive.users == 0 {
		shell, err := startHiveShell(program)
		require.NoError(t, err, "starting Hive")
		runningHive.shell = shell
	}
	runningHive.users++
	t.Cleanup(func() {
		runningHive.Lock()
		defer runningHive.Unlock()
		runningHive.users--
		if runningHive.users > 0 {
			return
		}
		if err := runningHive.shell.stop(); err != nil {
			t.Errorf("stopping Hive: %v", err)
		}
		// A failed MapReduce job gives its cause only in the log.
		if t.Failed() {
			t.Logf("Hive's log is %s", runningHive.shell.log)
		} else {
			_ = os.Remove(runningHive.shell.log)
		}
	})
	return runningHive.shell
}

func startHiveShell(program string) (*hiveShell, error) {
	log, err := os.CreateTemp("", "hive-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	process := exec.Command(program)
	process.Stderr = log
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, errors.Join(err, os.Remove(log.Name()))
	}
	return &hiveShell{process: process, log: log.Name(), requests: requests, replies: json.NewDecoder(replies)}, nil
}

func (s *hiveShell) ask(request hiveRequest) (hiveReply, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	var reply hiveReply
	err := json.NewEncoder(s.requests).Encode(request)
	if err == nil {
		err = s.replies.Decode(&reply)
	}
	if err != nil {
		return hiveReply{}, fmt.Errorf("hive: the shell does not answer (see %s): %w", s.log, err)
	}
	if reply.Error != "" {
		return hiveReply{}, errors.New("hive: " + reply.Error)
	}
	return reply, nil
}

func (s *hiveShell) stop() error {
	return errors.Join(s.requests.Close(), s.process.Wait())
}

package render_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// browser drives one tab of headless Chromium over its DevTools pipe, which needs no library.
type browser struct {
	t        *testing.T
	commands io.Writer
	replies  *bufio.Reader
	session  string
	lastID   int

	loaded   bool
	requests []string // the requests that the open page has made
	problems []string // the page's exceptions, and what the browser logged about it
}

func newBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("ASSAY_REQUIRE_ENGINES") != "1" {
		t.Skip("chromium is not installed")
	}
	require.NoError(t, err)
	theirInput, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, theirOutput, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, replies.SetReadDeadline(time.Now().Add(5*time.Minute)))
	profile, err := os.MkdirTemp("", "assay-chromium")
	require.NoError(t, err)

	cmd := exec.Command(path, "--headless", "--disable-gpu", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--disable-background-networking", "--disable-component-update", "--no-first-run", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "about:blank")
	if os.Geteuid() == 0 { // Chromium's sandbox does not start as root
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.ExtraFiles = []*os.File{theirInput, theirOutput}
	require.NoError(t, cmd.Start())
	_ = theirInput.Close()
	_ = theirOutput.Close()
	t.Cleanup(func() {
		_ = commands.Close() // this makes it quit
		timer := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		timer.Stop()
		_ = replies.Close()
		_ = os.RemoveAll(profile) // its child processes may still be writing there
	})

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", object{})
	}
	return b
}

type object = map[string]any

type message struct {
	ID            int
	Method        string
	Params        json.RawMessage
	Result, Error object
}

func (b *browser) call(method string, params object) object {
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	data, err := json.Marshal(command)
	require.NoError(b.t, err)
	_, err = b.commands.Write(append(data, 0))
	require.NoError(b.t, err)
	for {
		if m := b.receive(); m.ID == b.lastID {
			require.Nil(b.t, m.Error, method)
			return m.Result
		}
	}
}

func (b *browser) receive() (m message) {
	data, err := b.replies.ReadBytes(0)
	require.NoError(b.t, err)
	require.NoError(b.t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		require.NoError(b.t, json.Unmarshal(m.Params, &event))
		b.requests = append(b.requests, event.Request.URL)
	case "Log.entryAdded", "Runtime.exceptionThrown":
		b.problems = append(b.problems, string(m.Params))
	}
	return m
}

// open serves a page on loopback, loads it, and returns its address.
func (b *browser) open(page string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	b.t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	b.eval("0") // takes the last page's events out of the pipe
	b.loaded = false
	b.requests = nil
	b.problems = nil
	for b.call("Page.navigate", object{"url": server.URL}); !b.loaded; {
		b.receive()
	}
	return server.URL + "/"
}

func (b *browser) eval(script string) any {
	reply := b.call("Runtime.evaluate", object{"expression": script, "returnByValue": true, "awaitPromise": true})
	require.Nil(b.t, reply["exceptionDetails"], script)
	return reply["result"].(object)["value"]
}

// texts returns the text of each element that matches and is not hidden.
func (b *browser) texts(selector string) (texts []string) {
	for _, text := range b.eval("[...document.querySelectorAll(`" + selector + "`)].filter(e => !e.closest('[hidden]')).map(e => e.textContent.trimEnd())").([]any) {
		texts = append(texts, text.(string))
	}
	return texts
}

func (b *browser) screen(width int, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": width < 500})
	b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
}

// search replaces the text of the filter by typing.
func (b *browser) search(text string) {
	b.eval(`document.getElementById("words").select(); document.getElementById("words").focus()`)
	b.call("Input.insertText", object{"text": text})
}

package project

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The fixtures of version 1 prove that data which users have stored can still be read, so they never change.
// A new field goes into the current fixture beside them.
func TestVersion1FixturesAreFrozen(t *testing.T) {
	pinned := map[string]string{}
	for _, fixture := range []struct{ path, sha256 string }{
		{"dq/notify/testdata/state1.json",
			"6d8fff03d94e90f677bf41d911ba80ce19f9295b6bff1a8deab311e6cf13de72"},
		{"dq/quarantine/testdata/version1.sql",
			"9fea6aa916b6fbc3c897c3ef1dd40c9bca56faaf43b8ec197b56ed074c757d06"},
		{"dq/suitefile/testdata/version1.yaml",
			"63d1f04ae92207ba54b1e7b70216daff1ba73307c6a7dd18a1d1b1fe18cb4e8a"},
		{"dq/testdata/report_version1.json",
			"939d268af2bf7746682711b1b2824917bf5c72403b138b18ccbd083f67b8e96d"},
		{"dq/workbook/testdata/version1.xlsx",
			"4fc86f0febdf431d064fa5276412fab3d415606e96900dfec32fd06e955bcc9a"},
		{"dq/workbook/testdata/version1.yaml",
			"316e506421e9f1d1a85e08d7b4c9e64c9f8426dc9b3b1addcf790d2320a80e0d"},
		{"dq/workbook/testdata/version1_zh.xlsx",
			"fdcde9c4caa1d123eb27bb65d01cc32032e8cc970e4a4eb299624eac1be93507"},
		{"history/sqlstore/testdata/version1.db",
			"064399997a4ae2ed17b6481ed7ed82f9717399a3ca5563b2941973e6749375b1"},
		{"internal/project/testdata/examples_version1.tar.gz",
			"f4b86cf9342e76b007b9bf96508ade7682e374c167f6bfc2e920c8d87444e08b"},
	} {
		pinned[fixture.path] = fixture.sha256
	}

	isFixture, repository := regexp.MustCompile(`^[^.].*/testdata/\w*(version|state)1[._]`), os.DirFS(root)
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(repository, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !isFixture.MatchString(path) {
			return err
		}
		data, err := fs.ReadFile(repository, path)
		found[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		return err
	}))
	assert.Equal(t, pinned, found)
}

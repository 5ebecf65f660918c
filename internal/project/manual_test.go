package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readAll(t *testing.T, paths []string) string {
	var all strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		all.Write(text)
	}
	return all.String()
}

func pages(t *testing.T) []string {
	paths, err := filepath.Glob(root + "/docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return append(paths, root+"/README.md", root+"/README.zh.md")
}

// squeeze removes the indentation, alignment and blank lines from code.
func squeeze(code string) string {
	var lines strings.Builder
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			lines.WriteString("\n" + strings.Join(words, " "))
		}
	}
	return lines.String() + "\n"
}

// Whatever is in a Go file compiles, so this shows that the manual's snippets do.
func TestEverySnippetIsTakenFromTheCode(t *testing.T) {
	var files []string
	require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			files = append(files, path)
		}
		return err
	}))
	code := squeeze(readAll(t, files))
	for _, page := range pages(t) {
		for _, block := range regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(readAll(t, []string{page}), -1) {
			assert.True(t, strings.Contains(code, squeeze(block[1])), "%s has code that no Go file has:\n%s", page, block[1])
		}
	}
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsListed(t *testing.T) {
	readme := readAll(t, []string{root + "/README.md"})
	for _, page := range pages(t) {
		assert.True(t, strings.Contains(readme, "(docs/"+filepath.Base(page)+")") || strings.HasPrefix(filepath.Base(page), "README"), "the README lacks %s", page)
		prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(readAll(t, []string{page}), "code")
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(prose, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, page) && link[2] != "" {
				assert.Contains(t, anchors(readAll(t, []string{target})), link[2], page)
			}
		}
	}
}

func anchors(page string) (list []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		plain := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		list = append(list, strings.ReplaceAll(plain, " ", "-"))
	}
	return list
}

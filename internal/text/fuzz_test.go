package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzLine(f *testing.F) {
	f.Add("a\r\n\x1b[2Jb\u202e\xff", uint8(80))
	f.Add("数据 数据", uint8(7))
	f.Add("four", uint8(2))
	f.Fuzz(func(t *testing.T, s string, limit uint8) {
		line := Line(s, int(limit))
		require.LessOrEqual(t, len(line), int(limit))
		require.True(t, utf8.ValidString(line))
		require.False(t, strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }))
		require.Equal(t, line, Line(line, int(limit)))
		if whole := Line(s, len(s)); len(whole) <= int(limit) {
			require.Equal(t, whole, line)
		} else {
			require.True(t, strings.HasPrefix(whole, strings.TrimRight(line, ".")))
		}
	})
}

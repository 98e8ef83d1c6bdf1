// Package view shows operations to people: a table of many, the timeline of
// one, and the log of one as it changes. It does no I/O and reads no clock.
// Whatever comes from an object is passed through text.Line on its way out.
package view

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/kuo/kuo/internal/text"
)

// Screen is where, when and for whom something is shown.
type Screen struct {
	Now time.Time
	// Width is where messages wrap, and Height the most rows that a timeline
	// may take. Zero means no limit.
	Width, Height int
	Color         bool
	// Watching leaves out the advice to watch.
	Watching bool
	Shell    Shell
}

// A tone is how much something matters, as the code of its colour.
type tone string

const (
	plain   tone = ""
	strong  tone = "1"
	faint   tone = "2"
	trouble tone = "31"
	good    tone = "32"
	waiting tone = "33"
	busy    tone = "36"
)

// The most bytes shown of a name, and of a message.
const (
	maxName    = 40
	maxMessage = 32 << 10
)

func (s Screen) paint(t tone, words string) string {
	if !s.Color || t == plain || words == "" {
		return words
	}
	return "\x1b[" + string(t) + "m" + words + "\x1b[0m"
}

var colorCode = regexp.MustCompile("\x1b\\[\\d+m")

// cells returns how many columns a line takes on a terminal.
func cells(line string) (n int) {
	for _, r := range colorCode.ReplaceAllString(line, "") {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

// Rows returns how many rows the lines take once the terminal has wrapped them.
func (s Screen) Rows(lines []string) int {
	rows := len(lines)
	if s.Width > 0 {
		for _, line := range lines {
			rows += max(cells(line)-1, 0) / s.Width
		}
	}
	return rows
}

// wrap breaks a message at spaces, and indents it to the end of its label.
func (s Screen) wrap(t tone, label, message string) []string {
	var lines []string
	line, used := "", cells(label)
	for word := range strings.FieldsSeq(text.Line(message, maxMessage)) {
		if line != "" && s.Width > 0 && used+cells(word) > s.Width {
			lines = append(lines, label+s.paint(t, line[1:]))
			label, line, used = strings.Repeat(" ", cells(label)), "", cells(label)
		}
		line, used = line+" "+word, used+cells(word)+1
	}
	if line == "" {
		return nil
	}
	return append(lines, label+s.paint(t, line[1:]))
}

// align makes columns. A tabwriter would count colour codes as text.
func align(rows [][]string) []string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], cells(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] > 0 {
				line.WriteString(cell + strings.Repeat(" ", widths[i]-cells(cell)+2))
			}
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

// bar is empty only when nothing is done, and full only when all is.
func (s Screen) bar(t tone, done, total, size int) string {
	filled := 0
	if done > 0 && total > 0 {
		filled = max(min(done, total)*size/total, 1)
	}
	return "[" + s.paint(t, strings.Repeat("#", filled)) + s.paint(faint, strings.Repeat("-", size-filled)) + "]"
}

// span spells a duration, without its seconds once they no longer matter.
func span(d time.Duration) string {
	if d >= time.Hour {
		return text.Duration(d.Truncate(time.Minute))
	}
	return text.Duration(max(d, 0).Truncate(time.Second))
}

// moment gives a time, and how far off it is.
func (s Screen) moment(t time.Time) string {
	if t.After(s.Now) {
		return stamp(t) + " (in " + span(t.Sub(s.Now)) + ")"
	}
	return stamp(t) + " (" + span(s.Now.Sub(t)) + " ago)"
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

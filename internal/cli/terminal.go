package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/kuo/kuo/internal/view"
)

// screenOf describes out as it is now. Height is zero unless it is a terminal
// that can be redrawn.
func screenOf(out io.Writer, shell view.Shell) view.Screen {
	screen := view.Screen{Now: time.Now(), Shell: shell}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		screen.Color = os.Getenv("NO_COLOR") == ""
		if width, height, err := term.GetSize(int(file.Fd())); err == nil {
			screen.Width, screen.Height = width, height
		}
	}
	return screen
}

func printLines(out io.Writer, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
	return err
}

// A canvas redraws lines in place. It changes no mode of the terminal, so there
// is nothing to restore, however the program ends.
type canvas struct {
	out         io.Writer
	rows, width int // of the last drawing
}

func (c *canvas) draw(screen view.Screen, lines []string) error {
	const eraseLine, eraseBelow, up, top = "\x1b[K", "\x1b[J", "\x1b[A", "\x1b[H"
	var back string
	switch {
	case c.rows == 0:
	case c.width != screen.Width:
		back = top + eraseBelow // Terminals differ in how they wrap old lines anew.
	default:
		// In two parts: tmux copies a screen that is erased whole to its history.
		back = fmt.Sprintf("\r\x1b[%dA", c.rows) + eraseLine + "\n" + eraseBelow + up
	}
	c.rows, c.width = screen.Rows(lines), screen.Width
	_, err := fmt.Fprintln(c.out, back+strings.Join(lines, "\n"))
	return err
}

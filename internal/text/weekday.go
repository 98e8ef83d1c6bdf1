package text

import (
	"strings"
	"time"
)

// Weekday reads a day's name, such as Sat or saturday, and returns -1 for any other word.
func Weekday(name string) time.Weekday {
	for day := range time.Weekday(7) {
		if strings.EqualFold(name, day.String()) || strings.EqualFold(name, day.String()[:3]) {
			return day
		}
	}
	return -1
}

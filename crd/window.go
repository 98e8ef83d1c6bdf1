package crd

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/kuo/kuo/internal/text"
)

// Window is when steps may begin, by the wall clock of a time zone.
type Window struct {
	// Days are those on which the window opens; empty for all.
	Days     []string `json:"days,omitempty"`
	Start    string   `json:"start"`
	End      string   `json:"end"`
	TimeZone string   `json:"timeZone,omitempty"`
}

// Opens returns when the window is next open: now itself, if it is. The error
// has a line for each field at fault, which begins with the field's name.
func (w *Window) Opens(now time.Time) (time.Time, error) {
	days, daysErr := parseDays(w.Days)
	start, startErr := parseClock("start", w.Start)
	end, endErr := parseClock("end", w.End)
	zone, zoneErr := loadZone(w.TimeZone)
	if err := errors.Join(daysErr, startErr, endErr, zoneErr); err != nil {
		return time.Time{}, err
	}
	if end <= start {
		end += 24 * time.Hour
	}
	// Wall-clock times are held as UTC. The search begins with the windows that
	// may still be open, and ends because daylight saving skips no hour twice running.
	year, month, day := now.In(zone).Date()
	for date := time.Date(year, month, day-2, 0, 0, 0, 0, time.UTC); ; date = date.AddDate(0, 0, 1) {
		opens, closes := firstInstant(date.Add(start), zone), firstInstant(date.Add(end), zone)
		if !days[date.Weekday()] || !closes.After(now) || !closes.After(opens) {
			continue
		}
		if opens.After(now) {
			return opens, nil
		}
		return now, nil
	}
}

// firstInstant returns when a zone's clocks first show the wall time, or jump
// past it. time.Date makes no promise for a time that is skipped or repeated.
func firstInstant(wall time.Time, zone *time.Location) time.Time {
	for t := wall.Add(-24 * time.Hour).In(zone); ; {
		_, offset := t.Zone()
		_, change := t.ZoneBounds()
		shown := wall.Add(-time.Duration(offset) * time.Second)
		if shown.Before(t) {
			return t.UTC()
		}
		if !change.After(t) || shown.Before(change) {
			return shown
		}
		t = change
	}
}

func parseDays(names []string) (days [7]bool, err error) {
	for _, name := range names {
		day := text.Weekday(name)
		if day < 0 {
			return days, fmt.Errorf("days: %.64q is not a day; write it like Sat or Saturday", name)
		}
		days[day] = true
	}
	if len(names) == 0 {
		days = [7]bool{true, true, true, true, true, true, true}
	}
	return days, nil
}

var clockTime = regexp.MustCompile(`^(?:([01]?\d|2[0-3]):([0-5]\d)|(24):00)$`)

func parseClock(field, s string) (time.Duration, error) {
	m := clockTime.FindStringSubmatch(s)
	if m == nil || m[3] != "" && field == "start" {
		return 0, fmt.Errorf("%s: %.64q is not a time of day; write it like 02:00 or 22:30", field, s)
	}
	hours, _ := strconv.Atoi(m[1] + m[3])
	minutes, _ := strconv.Atoi(m[2])
	return time.Duration(hours)*time.Hour + time.Duration(minutes)*time.Minute, nil
}

// zones saves reading a zone's file at every reconcile.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	cached, _ := zones.Load(name)
	if zone, ok := cached.(*time.Location); ok {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	// These two would mean whatever the operator's machine is set to.
	if err != nil || name == "Local" || name == "localtime" {
		return nil, fmt.Errorf("timeZone: %.64q is not an IANA time zone; write it like Europe/Berlin or UTC", name)
	}
	zones.Store(name, zone)
	return zone, nil
}

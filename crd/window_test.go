package crd

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWindowOpens(t *testing.T) {
	// Berlin skips from 02:00 to 03:00 on Sunday 28 March 2027, at 01:00 UTC, and
	// goes back from 03:00 to 02:00 on Sunday 31 October, at 01:00 UTC.
	sunday := func(start, end string) Window { return Window{[]string{"Sun"}, start, end, "Europe/Berlin"} }
	night := Window{Days: []string{"saturday"}, Start: "22:00", End: "04:00"}
	for name, c := range map[string]struct {
		window    Window
		now, want string // in 2027, UTC; no want means open
	}{
		"just before":              {night, "03-06 21:59", "03-06 22:00"},
		"the start is inside":      {night, "03-06 22:00", ""},
		"past midnight":            {night, "03-07 03:59", ""},
		"the end is outside":       {night, "03-07 04:00", "03-13 22:00"},
		"the day is of the start":  {night, "03-06 03:00", "03-06 22:00"},
		"until 24:00":              {Window{Start: "23:00", End: "24:00"}, "03-07 00:00", "03-07 23:00"},
		"equal ends are a day":     {Window{Days: night.Days, Start: "9:00", End: "9:00"}, "03-07 08:59", ""},
		"a skipped start":          {sunday("02:30", "04:00"), "03-28 00:00", "03-28 01:00"},
		"a skipped end":            {sunday("01:00", "02:30"), "03-28 01:00", "04-03 23:00"},
		"skipped whole":            {sunday("02:00", "03:00"), "03-28 00:00", "04-04 00:00"},
		"a repeated start":         {sunday("02:30", "04:00"), "10-31 00:00", "10-31 00:30"},
		"open as the clock resets": {sunday("02:30", "04:00"), "10-31 01:10", ""},
		"no second opening":        {sunday("02:00", "02:30"), "10-31 01:10", "11-07 01:00"},
	} {
		at := func(s string) time.Time {
			parsed, err := time.Parse("2006-01-02 15:04", "2027-"+s)
			require.NoError(t, err)
			return parsed
		}
		if c.want == "" {
			c.want = c.now
		}
		got, err := c.window.Opens(at(c.now))
		require.NoError(t, err, name)
		assert.Equal(t, at(c.want), got, name)
	}
}

func TestWindowNamesEachFieldAtFault(t *testing.T) {
	_, err := (&Window{[]string{"Sat", "weekend"}, "24:00", "4am", "Berlin"}).Opens(time.Time{})
	assert.Regexp(t, `^days: "weekend" .*\nstart: "24:00" .*\nend: "4am" .*\ntimeZone: "Berlin" .*$`, err)
	_, err = (&Window{Start: "1:00", End: "2:00", TimeZone: "Local"}).Opens(time.Time{})
	assert.ErrorContains(t, err, "timeZone")
}

// The reference walks a clock forward, and goes by the latest time that it has shown.
func TestWindowAgreesWithAWalkingClock(t *testing.T) {
	const tick = 15 * time.Minute
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range [][2]string{
		{"Europe/Berlin", "2027-03-28"}, {"Europe/Berlin", "2027-10-31"}, {"America/New_York", "2027-11-07"},
		{"America/Santiago", "2023-04-02"}, {"America/Santiago", "2023-09-03"}, // at midnight
		{"Australia/Lord_Howe", "2027-10-03"}, // by half an hour
		{"Pacific/Apia", "2011-12-30"},        // a whole day skipped
		{"Europe/Berlin", "2040-12-31"},       // a leap year's end, beyond the zone's table
		{"Asia/Kathmandu", "2027-01-01"},
	} {
		zone, err := time.LoadLocation(c[0])
		require.NoError(t, err)
		change, err := time.Parse(time.DateOnly, c[1])
		require.NoError(t, err)
		for range 60 {
			start, end, day := (random.IntN(32)+88)%96, random.IntN(96), time.Weekday(random.IntN(7))
			if random.IntN(2) == 0 {
				end, day = (start+random.IntN(8))%96, change.Weekday()
			}
			clock := func(ticks int) string { return fmt.Sprintf("%02d:%02d", ticks/4, ticks%4*15) }
			w := Window{[]string{day.String()}, clock(start), clock(end), c[0]}

			var latest time.Time
			var waiting []time.Time
			for now := change.AddDate(0, 0, -2); now.Before(change.AddDate(0, 0, 2)) || len(waiting) > 0; now = now.Add(tick) {
				_, offset := now.In(zone).Zone()
				if shown := now.Add(time.Duration(offset) * time.Second); shown.After(latest) {
					latest = shown
				}
				if now.Before(change.AddDate(0, 0, 2)) {
					waiting = append(waiting, now)
				}
				sinceStart := latest.Add(-time.Duration(start) * tick)
				if sinceStart.Weekday() != day || sinceStart.Hour()*4+sinceStart.Minute()/15 > (end-start+95)%96 {
					continue
				}
				for _, asked := range waiting {
					got, err := w.Opens(asked)
					require.NoError(t, err)
					require.Equal(t, now, got, "%+v at %s", w, asked)
				}
				waiting = nil
			}
		}
	}
}

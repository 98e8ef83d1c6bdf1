package text

import "strings"

// Nearest returns the known word that word is probably a slip for, if any.
func Nearest(word string, known []string) (string, bool) {
	fold := strings.NewReplacer("-", "", "_", "", " ", "", ".", "")
	a := fold.Replace(strings.ToLower(word))
	best, least := "", 3
	for _, candidate := range known {
		b := fold.Replace(strings.ToLower(candidate))
		// Short words are near too many others to be allowed two slips.
		allowed := min(2, len(b)/3)
		if max(len(a)-len(b), len(b)-len(a)) > allowed {
			continue
		}
		if d := slips(a, b); d <= allowed && d < least {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

// slips counts the letters added, dropped, changed or swapped between a and b.
func slips(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}

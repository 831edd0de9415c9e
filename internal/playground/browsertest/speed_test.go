package browsertest

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"
)

// timeToShow gives the milliseconds from an edit until its results have been painted.
const timeToShow = `new Promise((resolve) => {
	const [script, results] = [document.getElementById("script"), document.getElementById("results")];
	const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
	new MutationObserver((_, observer) => {
		if (results.classList.contains("stale")) return;
		observer.disconnect();
		painted();
	}).observe(results, { attributes: true });
	const start = performance.now();
	script.value = %q;
	script.dispatchEvent(new Event("input"));
})`

// Run with -v for the figures, which should be under 100 ms. The test itself
// allows far more, since a clock also measures whatever else the machine is doing.
func TestSpeed(t *testing.T) {
	const runs, allowed = 21, 400
	for _, script := range []string{"40d6", "d10xd100"} {
		p := open(t, "")
		loaded := eval[float64](p, "performance.now()")
		time.Sleep(time.Second) // as a person would, while the browser finishes loading
		var times []float64
		for range runs {
			times = append(times, eval[float64](p, fmt.Sprintf(timeToShow, script)))
			p.sees("#methods", "exact")
			eval[float64](p, fmt.Sprintf(timeToShow, "d2")) // so that nothing is remembered
		}
		first := times[0]
		slices.Sort(times)
		t.Logf("%s: first %.0f ms, median %.0f ms, best %.0f ms; the page loaded in %.0f ms", script, first, times[runs/2], times[0], loaded)
		if times[0] > allowed {
			t.Errorf("%s takes more than %d ms", script, allowed)
		}
	}
}

func TestSize(t *testing.T) {
	const target = 4_000_000
	files, err := os.ReadDir(siteDir)
	if err != nil {
		t.Fatal(err)
	}
	var size int64
	for _, file := range files {
		info, err := file.Info()
		if err != nil {
			t.Fatal(err)
		}
		size += info.Size()
	}
	if t.Logf("the site is %d bytes", size); size >= target {
		t.Errorf("that is more than %d", target)
	}
}

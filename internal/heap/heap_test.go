package heap

import "testing"

func TestTheHeapLimitStaysAboveWhatIsLive(t *testing.T) {
	const mb = 1_000_000
	for live, want := range map[int64]int64{0: 1300, 1200: 1300, 1300: 1500, 3200: 5300} {
		if got := heapLimit(1000*mb, live*mb); got != want*mb {
			t.Errorf("with %d MB live the limit is %d, want %d MB", live, got, want)
		}
	}
}

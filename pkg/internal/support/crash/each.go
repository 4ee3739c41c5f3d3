package crash

import "runtime"

// Each calls do for every index below count, and gives each core a share of them. A panic is raised again in the caller.
func Each(count int, do func(index int)) {
	const few = 64 // calls that are not worth a goroutine
	if count <= few {
		for i := range count {
			do(i)
		}
		return
	}
	share := count/runtime.GOMAXPROCS(0) + few
	var workers Group
	for start := 0; start < count; start += share {
		workers.Go(func() error {
			for i := start; i < min(start+share, count); i++ {
				do(i)
			}
			return nil
		})
	}
	_ = workers.Wait() // none fails
}

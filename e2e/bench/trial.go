package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"time"
)

// trialVariable holds a trial as JSON, and makes the program run that alone.
const trialVariable = "ROLLCALL_BENCH_TRIAL"

// trial is one timing of Rollcall. Each has a process of its own, which has
// never seen the question.
type trial struct {
	Row      string
	URL      string
	Size     size
	Warm     bool
	Profiles string
}

type answer struct {
	Numbers []int64
	Took    time.Duration
}

func (t trial) spawn(ctx context.Context) (answer, error) {
	program, err := os.Executable()
	if err != nil {
		return answer{}, err
	}
	spec, err := json.Marshal(t)
	if err != nil {
		return answer{}, err
	}
	cmd := exec.CommandContext(ctx, program)
	cmd.Env, cmd.Stderr = append(os.Environ(), trialVariable+"="+string(spec)), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return answer{}, fmt.Errorf("the timed process failed: %w", err)
	}
	var got answer
	err = json.Unmarshal(output, &got)
	return got, err
}

// serveTrial is the other end of spawn.
func serveTrial(ctx context.Context, spec string, out io.Writer) error {
	var t trial
	if err := json.Unmarshal([]byte(spec), &t); err != nil {
		return err
	}
	r := rows[slices.IndexFunc(rows, func(r *row) bool { return r.name == t.Row })]
	svc, err := openService(ctx, t.URL)
	if err != nil {
		return err
	}
	defer svc.Close()
	profile := t.Row + "-cold.pprof"
	if t.Warm {
		profile = t.Row + "-warm.pprof"
		if err := r.warmUp(ctx, svc, t.Size); err != nil {
			return err
		}
	}
	if t.Profiles != "" {
		file, err := os.Create(filepath.Join(t.Profiles, profile))
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	began := time.Now()
	numbers, err := r.rollcall(ctx, svc, t.Size)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(answer{numbers, time.Since(began)})
}

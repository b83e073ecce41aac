package model_test

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"rollcall/service"
)

func (w *world) changeTag(t *rapid.T) {
	add := w.users(t)
	remove := slices.DeleteFunc(w.users(t), func(user string) bool { return slices.Contains(add, user) })
	w.applyTag(t, pick(t, "tag", tags...), add, remove, pick(t, "lifetime", 0, 30*time.Hour))
}

func (w *world) applyTag(t *rapid.T, tag string, add, remove []string, lifetime time.Duration) {
	apply := func(users []string, has bool) (ids []service.UserID, flags []bool) {
		for _, user := range users {
			changed := w.SetTag(tag, user, has, lifetime)
			for _, id := range membersOf(user) {
				ids, flags = append(ids, service.UserID(id)), append(flags, changed)
			}
		}
		return ids, flags
	}
	change, want := service.TagChange{Tag: tag}, service.TagResult{}
	if lifetime > 0 {
		change.Keep = fmt.Sprint(lifetime.Hours(), "h")
	}
	change.Add, want.Added = apply(add, true)
	change.Remove, want.Removed = apply(remove, false)
	t.Logf("at %s, tag %s for %s: add %v, remove %v", w.Now, tag, lifetime, add, remove)
	got, err := w.service.ChangeTag(t.Context(), change)
	must(t, err)
	sameFlags(t, "added", got.Added, want.Added)
	sameFlags(t, "removed", got.Removed, want.Removed)
}

func (w *world) setCity(user, city string) {
	if w.SetValue("city", user, city); city != "" && !slices.Contains(w.cities, city) {
		w.cities = append(w.cities, city)
	}
}

func (w *world) updateUsers(t *rapid.T) {
	var updates []service.UserUpdate
	users, last := w.users(t), map[string]string{}
	for _, user := range users {
		var city *string
		if last[user] = ""; !rarely(t, "clear", 4) {
			city = &cities[evenly(t, "city", len(cities))]
			last[user] = *city
		}
		for _, id := range membersOf(user) {
			updates = append(updates, service.UserUpdate{User: service.UserID(id), Dimensions: map[string]*string{"city": city}})
		}
	}
	for _, user := range users {
		w.setCity(user, last[user])
	}
	t.Logf("cities: %v", last)
	must(t, w.service.UpdateUsers(t.Context(), updates...))
}

// changePlans writes the second dimension, which only a cross table uses.
func (w *world) changePlans(t *rapid.T) {
	for _, plan := range []string{"free", "pro", "team"} {
		var updates []service.UserUpdate
		for _, user := range w.users(t) {
			w.SetValue("plan", user, plan)
			for _, id := range membersOf(user) {
				updates = append(updates, service.UserUpdate{User: service.UserID(id), Dimensions: map[string]*string{"plan": &plan}})
			}
		}
		must(t, w.service.UpdateUsers(t.Context(), updates...))
	}
}

// saveAudience defines or redefines one. Each may use those before it, so there is no cycle.
func (w *world) saveAudience(t *rapid.T) {
	names := []string{"active", "老 用户"}
	saved, i := len(w.audiences), evenly(t, "audience", min(len(names), len(w.audiences)+1))
	w.audiences = names[:i]
	expr := w.dated(t, 1)
	w.audiences = names[:max(saved, i+1)]
	t.Logf("%s is %s", names[i], expr)
	w.SaveAudience(names[i], expr)
	must(t, w.service.SaveAudience(t.Context(), service.Audience{Name: names[i], Query: expr.String()}))
}

// wait moves the clock. Once in a store's life it may move to where days begin to expire.
func (w *world) wait(t *rapid.T) {
	if expiry := w.start.Add(400 * 24 * time.Hour); w.Now.Before(expiry) && rarely(t, "until expiry", 6) {
		w.Now = expiry
	}
	w.Now = w.Now.Add(pick(t, "wait", 0, 30*time.Minute, time.Hour, 11*time.Hour, 24*time.Hour, 49*time.Hour))
}

func (w *world) tidy(t *rapid.T) {
	w.Now = w.Now.Add(time.Hour)
	t.Logf("at %s, tidy", w.Now)
	must(t, w.service.Tidy(t.Context()))
}

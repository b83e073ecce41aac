package sample

// The data holds these causes:
//
//   - Users who follow an author on their first day come more often and stay longer.
//   - Users whose app crashes on their first day leave sooner.
//   - The tutorial changes nothing. Reading and shopping only go with coming often.
//   - Half of the users are in each variant, and B makes them about a tenth more likely to order.
//
// Each cause is drawn from its effect, by Bayes's rule. That gives the same users as drawing it first, and lets
// it have dice of its own, so that the other events are the same with these causes and without.

// The values of Variant.
const (
	variantA = 1 + iota
	variantB
)

const (
	// shoppers is their share of all users, and shoppersInB of those in variant B.
	shoppers    = 0.3
	shoppersInB = 0.33
)

func (s *Segment) assignVariant(u *user) {
	inB := float32(0.5 * (1 - shoppersInB) / (1 - shoppers))
	if u.shopper {
		inB = 0.5 * shoppersInB / shoppers
	}
	if s.Values[Variant][u.position] = variantA; s.causes.chance(inB) {
		s.Values[Variant][u.position] = variantB
	}
}

// firstSteps adds what a user does only on their first day.
func (s *Segment) firstSteps(u *user) {
	follow, crash := float32(0.08), float32(0.02)
	switch stay := u.leaves - u.joined; {
	case stay > 10 && u.habit > 0.2:
		follow = 0.6
	case stay <= 2:
		crash = 0.12
	}
	did := func(event Event, chance float32) {
		if s.causes.chance(chance) {
			s.events[event].Add(u.position)
		}
	}
	did(Tutorial, 0.55)
	did(Follow, follow)
	did(Crash, crash)
}

package wording

// EnoughUsers is the fewest users whose rate a sentence sets against another. Below it, one user moves a rate by more than a point.
const EnoughUsers = 100

package paths

// Choices answers the search of a menu that is too long to list.
const Choices = "/choices"

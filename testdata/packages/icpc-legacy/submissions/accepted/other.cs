// Not a language that is set up.

package files

// spellings are other ways to write the path of notes. Prepare returns the name to send.
var spellings = []struct {
	id, about string
	prepare   func(*scene) string
}{
	{"relative-path", "by a relative path", relativeFrom("")},
	{"relative-dash", "by a relative path that starts with a dash", relativeFrom("-")},
	{"relative-tilde", "by a relative path that starts with a tilde", relativeFrom("~")},
	{"relative-dots", "by a relative path whose first name starts with two dots", relativeFrom("..")},
	{"relative-dot-folder", "by a relative path into a dot folder", relativeFrom(".")},
	{"relative-at", "by a relative path that starts with @", relativeFrom("@")},
	{"absolute-path", "by an absolute path", func(s *scene) string {
		s.relative = false
		return notes
	}},
	{"winding-path", "by a path with . and .. that stays in the workspace", func(s *scene) string {
		s.mkdir("yak")
		return "./yak/..//" + notes
	}},
}

func relativeFrom(prefix string) func(*scene) string {
	return func(s *scene) string {
		s.relative, s.folder = true, prefix+s.folder
		return notes
	}
}

package config

import (
	"reflect"
	"slices"
)

// Format is the config file as these suites make it, in the order of their keys.
type Format []Suite

// Suite describes a suite's section of the config.
type Suite struct {
	// Key is the suite's name.
	Key string
	// Doc and BaseDoc describe the section, and its twin under `base:`, in the schema.
	Doc, BaseDoc string
	// Section gives the section's type, as in new(Section).
	Section Section
	// Variables lists what the suite sets beside $REV, $WORKSPACE, $HOME, $TMPDIR and $BOT.
	Variables []Variables
	// Shares, if set, is an earlier suite with the same type of subject. This suite then runs by
	// default beside that one, and takes that one's subject unless it names a program of its own.
	Shares *Suite

	// Align, if set, edits copies of two versions of the section before the weaker tags are applied to them.
	// It is for a key whose meaning depends on another.
	Align func(before, after Section)
	// LostCase, if set, is asked about each case that ran before, and is told whether it still runs.
	// It says how the case was lost, or gives "". It is for a suite whose cases no single key decides.
	LostCase func(before, after Section, name string, stillRuns bool) string
}

// Section is a pointer to a struct whose fields are exported, and tagged as Field says.
// Its first field is embedded, and is its subject: the keys that say what to run, which `base:` may replace.
type Section interface {
	// Complete fills in and checks what tags cannot express, outside the subject.
	Complete(c *Checker)
	// CheckSubject checks the subject as one side ends up with it.
	// Only faults in the keys that the file has under the path are reported.
	CheckSubject(c *Checker, path string)
	Outline() Outline
}

// Outline is what the rest of the bot needs to know of a section.
type Outline struct {
	// Commands start the subject.
	Commands []string
	// Env is the subject's variables. A sweep adds to them.
	Env *map[string]string
	// Files holds other texts in which $REV is expanded.
	Files map[string]string
	// FromCheckout says that each side runs its own code, even if nothing names $REV.
	FromCheckout bool
	// Workspaces are the folders of the repository that cases take their files from. "" stands for none.
	Workspaces []string
	// Models and Provider are for a suite that calls models.
	Models   []string
	Provider string
	// Off says that the section turns its suite off. It is then left out of the Config.
	Off bool
}

// Variables are names that a suite sets for some of its commands.
type Variables struct {
	Names []string
	// Hint is for a text that names one where it is not set. It follows "which is set only".
	Hint string
	// Reserved says that keep_env may not list them.
	Reserved bool
	// OwnUse, if set, brings in the advice on how to set a variable of that name oneself.
	OwnUse string
}

// SubjectKeys lists the keys that `base:` may replace.
func (s Suite) SubjectKeys() []string { return keysOf(Fields(s.subjectType())) }

func (s Suite) subjectType() reflect.Type {
	first := reflect.TypeOf(s.Section).Elem().Field(0)
	if !first.Anonymous {
		panic("the section of " + s.Key + " must embed its subject as its first field")
	}
	return first.Type
}

func subjectOf(section Section) reflect.Value { return reflect.ValueOf(section).Elem().Field(0) }

// programFields lists the fields of a subject that name its program.
func programFields(subject reflect.Type) []Field {
	return slices.DeleteFunc(Fields(subject), func(f Field) bool { return f.Tag.Get("program") != "name" })
}

// programKeysSet lists the keys with which a subject names a program.
func programKeysSet(subject reflect.Value) []string {
	return keysOf(slices.DeleteFunc(programFields(subject.Type()), func(f Field) bool { return f.In(subject).IsZero() }))
}

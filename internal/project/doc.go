// Package project contains the tests of the repository as a whole: its public API, which packages may import which,
// and the code and links in its manual.
package project

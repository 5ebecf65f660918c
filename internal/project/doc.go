// Package project holds the tests of the repository as a whole: its public API, the directions of
// its imports, and the code and links in its manual.
package project

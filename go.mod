module github.com/assay/assay

go 1.26

"""CTSS's disks as the host sees them: the file system, kinds of file, and the store."""

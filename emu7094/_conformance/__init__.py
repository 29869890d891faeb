"""The processor's conformance cases, and what reads and runs them. docs/conformance.md has the format."""

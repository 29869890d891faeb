"""ELIZA scripts as people have them: read, checked, and punched for the 7094."""

"""ELIZA as the host sees it: scripts, typed lines and conversations."""

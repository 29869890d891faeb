"""The 7094's processor with the CTSS changes: plain Python functions, which numba compiles as one."""

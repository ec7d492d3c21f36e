"""The ICPC Contest API, version 2023-06."""

// Host code in a shared library, which is built in two versions.
int library_version() { return LIBRARY_VERSION; }

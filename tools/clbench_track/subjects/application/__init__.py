"""Times the commands of an ordinary OpenCL application, through the library in layer/."""

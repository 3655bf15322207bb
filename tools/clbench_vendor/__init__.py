"""Times the vendor's BLAS and LAPACK on clbench's shapes and writes clbench's result format."""

"""The words in which people know clbench's own families, libraries and flags."""

# In the order in which a report shows them.
SUMMARIES = {
    "Transpose": "An out-of-place transpose, in bytes read and written. Its peak is the copy bandwidth.",
    "Dgemm": "Matrix multiplication in double. Its peak is that of the fp64 units in use; emulated has none.",
    "Sgemm": "Matrix multiplication in float. Its peak is the fp32 FMA rate.",
    "Hgemm": "Matrix multiplication in half, summed in float. Its peak is that of the units in use.",
    "Gemv": "A matrix times a vector, in bytes of the matrix. Its peak is the read bandwidth.",
    "LU": "LU factorisation in double. Only pivoted and portable pivot; the e2e variants include transfers.",
    "Shuffle": "OpenCL's shuffle built-ins with run-time masks, in GB/s of shuffled data.",
    "Pipeline": "Three uploads, two kernels and two downloads. Its peak is the time of the uploads alone.",
}

# How people name a library's variant, a ceiling, or a family's axis or flag.
TITLES = {
    "clblast": "CLBlast",
    "clblast_tuned": "tuned CLBlast",
    "cublas": "cuBLAS",
    "openblas": "OpenBLAS",
    "blas": "BLAS",
    "cusolver": "cuSOLVER",
    "cusolver_nopivot": "cuSOLVER",
    "lapack": "LAPACK",
    "copy": "bandwidth",
    "Shuffle/in": "input width",
    "Shuffle/out": "output width",
    "clblast_params": "CLBlast parameters",
}

# Families' flags that reach only the rows of a library.
LIBRARY_FLAGS = ("clblast_params",)


def title_of(name: str) -> str:
    return TITLES.get(name, name.replace("_", " "))

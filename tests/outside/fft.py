"""Transforms a plane wave back and forth with mpi4py-fft, which transposes with MPI_Alltoallw."""

import numpy
from mpi4py import MPI
from mpi4py_fft import PFFT, newDistArray

SHAPE = (64, 64, 64)
WAVE_NUMBERS = (37, 45, 5)
ROUND_TRIPS = 701
TOLERANCE = 1e-10

fft = PFFT(MPI.COMM_WORLD, SHAPE, dtype=complex, planner_effort="FFTW_ESTIMATE")
points = numpy.ogrid[fft.local_slice(False)]
modes = numpy.ogrid[fft.local_slice(True)]
wave = numpy.exp(2j * numpy.pi * sum(k * x / n for k, x, n in zip(WAVE_NUMBERS, points, SHAPE)))
peak = sum(abs(mode - k) for mode, k in zip(modes, WAVE_NUMBERS)) == 0

field = newDistArray(fft, False)
field[...] = wave
for _ in range(ROUND_TRIPS):
    # A new phase before each transform makes data left by the previous one wrong.
    field *= 1j
    spectrum = fft.forward(field)
    spectrum *= 1j
    fft.backward(spectrum, field)

phase = (-1) ** ROUND_TRIPS
numpy.testing.assert_allclose(numpy.asarray(field), phase * wave, atol=TOLERANCE)
numpy.testing.assert_allclose(fft.forward(field), phase * peak, atol=TOLERANCE)
print("The wave and its spectrum are right")

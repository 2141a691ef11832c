# The one definition of this board's clock and serial rate. The clock is a multiple of the rate.
OSCILLATOR_MHZ := 12
CLOCK_KHZ      := 48000
BAUD           := 3000000
PACKAGE        := sg48
PROGRAMMER     := iceprog

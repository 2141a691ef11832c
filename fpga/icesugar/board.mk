# The one definition of this board's clock and serial rate. Its makers state no highest rate for
# the serial bridge, so this is the highest that their examples use.
OSCILLATOR_MHZ := 12
CLOCK_KHZ      := 48000
BAUD           := 115200
PACKAGE        := sg48
PROGRAMMER     := icesprog

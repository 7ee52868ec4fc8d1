"""All of the virtual board but its game: debug console, bootloader, USB port and their faults."""

/* Less than the emulated board has, so that the example fails if it outgrows a small chip. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 336K
  RAM   : ORIGIN = 0x20000000, LENGTH = 32K
}

"""Convert the wavelength to metres first."""

photon = (h * c / 532, c / 532)

photon = (h * c / 532e-9, c / 532e-9)

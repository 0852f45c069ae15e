force_unit = " Newton"

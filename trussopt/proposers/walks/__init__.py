"""Free pin-jointed trusses, from walks."""

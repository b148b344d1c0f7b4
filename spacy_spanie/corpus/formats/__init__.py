"""Each label format's reader, beside its writer."""

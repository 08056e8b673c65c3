"""Train, translate and learn: the models behind one interface."""

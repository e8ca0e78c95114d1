"""The parts of the Engine, one module a job."""

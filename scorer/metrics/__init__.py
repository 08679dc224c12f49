"""What is measured of a run besides its marks: objects, answers, keep-outs, length and cost."""

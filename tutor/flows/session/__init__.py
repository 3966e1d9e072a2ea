"""What every conversation needs: the port to the learner, the desk, its start and its host."""

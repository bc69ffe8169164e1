"""Random particles racing through a maze, simulated and predicted."""

"""What the nodes share. Like every `ros` package here, it needs rclpy."""

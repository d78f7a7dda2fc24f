"""What the online sources share. Nothing here runs unless the reader turned one of them on."""

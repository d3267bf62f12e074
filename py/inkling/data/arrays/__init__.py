"""Binary arrays of images: IDX, .npy and .npz."""

#define FILE_WORD "file"
